# SPDX-License-Identifier: GPL-2.0
# The test modules, built with GPUPROF_TESTS=y.

gpuprof_fixtures := $(basename $(notdir $(call gpuprof_objects,kmod/tests/fixtures)))
obj-m += $(gpuprof_fixtures:%=kmod/tests/gpuprof_fx_%.o)
$(foreach name,$(gpuprof_fixtures), \
	$(eval kmod/tests/gpuprof_fx_$(name)-y := kmod/tests/fixtures/$(name).o))
-include $(gpuprof_fixtures:%=$(gpuprof_top)/kmod/tests/fixtures/%.mk)
# Linux 5.10 does not itself know the parts of a module that lies in a subfolder.
$(foreach name,$(gpuprof_fixtures),$(eval $(obj)/kmod/tests/gpuprof_fx_$(name).o: \
	$(addprefix $(obj)/,$(kmod/tests/gpuprof_fx_$(name)-y))))

# The suites link their own copy of the module, so that it exports nothing.
gpuprof_suites := $(call gpuprof_objects,kmod/tests/kunit)
ifneq ($(gpuprof_suites),)
gpuprof_copies := $(gpuprof_parts:kmod/%=kmod/tests/copy/%)
obj-m += kmod/tests/gpuprof_kunit.o
kmod/tests/gpuprof_kunit-y := $(gpuprof_suites) $(gpuprof_copies)

$(obj)/kmod/tests/copy/%.o: $(gpuprof_top)/kmod/%.c FORCE
	@mkdir -p $(@D)
	$(call if_changed_rule,cc_o_c)
endif
