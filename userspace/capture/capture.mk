# SPDX-License-Identifier: GPL-2.0
# gpuprof-record is cross-built for small boards, which have only its own libraries.
library_record = $(filter-out catalogue/expression.c catalogue/listing.c, \
	$(filter capture/% format/% catalogue/% util/%,$(sources)))

# A static program cannot load the system's EGL.
$(O)/obj/capture/uprobes/search.o: ALL_CFLAGS += $(if $(STATIC),-DGP_STATIC)

library_top = $(library_record) $(filter top/%,$(sources))
