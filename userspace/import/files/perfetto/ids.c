// SPDX-License-Identifier: GPL-2.0
/* What a trace's numbers stand for: its own ids, and the system's pids and uids. */

#include "import/files/perfetto/reader.h"

static struct gp_name name_of(struct pf_id id)
{
	return (struct gp_name){ GP_NAME_LABEL, { id.kind, id.scope, id.id, id.id >> 32 } };
}

static bool has_room(struct pf_reader *reader)
{
	return gp_build_within(reader->builder, ++reader->id_count, GP_MAX_PERFETTO_IDS,
			       "ids and names");
}

uint32_t pf_id_get(struct pf_reader *reader, struct pf_id id)
{
	struct gp_name name = name_of(id);

	return gp_names_find(&reader->ids, &name) ? name.index : GP_NO_ROW;
}

void pf_id_set(struct pf_reader *reader, struct pf_id id, uint32_t value)
{
	if (pf_id_get(reader, id) != value && has_room(reader))
		gp_names_add(&reader->ids, name_of(id), value);
}

uint32_t pf_intern(struct pf_reader *reader, struct gp_text text)
{
	struct gp_name name = { GP_NAME_LABEL,
				.text = { text.at, MIN(text.length, GP_MAX_NAME_BYTES) } };

	if (gp_names_find(&reader->texts, &name))
		return name.index;
	if (!has_room(reader) && reader->strings->len)
		return 0;
	g_ptr_array_add(reader->strings, gp_text_dup(name.text));
	return gp_names_add(&reader->texts, name, reader->strings->len - 1);
}

/* 0 stands for several. */
static void add_holder(struct pf_reader *reader, struct pf_id id, uint32_t holder)
{
	uint32_t known = pf_id_get(reader, id);

	pf_id_set(reader, id, known == GP_NO_ROW || known == holder ? holder : 0);
}

static void read_process(struct pf_reader *reader, struct gp_text process)
{
	struct pf_field field, command = {}, uid = {};
	int32_t tgid = 0;

	pf_for_each(field, process, &reader->damaged) {
		if (field.number == PROCESS_PID)
			tgid = field.value;
		else if (field.number == PROCESS_COMMAND && !command.number)
			command = field;
		else if (field.number == PROCESS_UID)
			uid = field;
	}
	gp_roster_list_process(&reader->roster, tgid, command.bytes);
	if (uid.number && tgid > 0)
		add_holder(reader, (struct pf_id){ PF_ID_UID, 0, uid.value }, tgid);
}

void pf_read_process_tree(struct pf_reader *reader, struct gp_text tree)
{
	struct pf_field field, thread[THREAD_FIELDS];

	pf_for_each(field, tree, &reader->damaged) {
		if (field.number == TREE_PROCESS) {
			read_process(reader, field.bytes);
		} else if (field.number == TREE_THREAD) {
			pf_unpack(field.bytes, thread, &reader->damaged);
			gp_roster_list_thread(&reader->roster, thread[THREAD_TGID].value,
					      thread[THREAD_PID].value, thread[THREAD_NAME].bytes);
		}
	}
}

void pf_read_packages(struct pf_reader *reader, struct gp_text packages)
{
	struct pf_field field, package[PACKAGE_FIELDS];

	pf_for_each(field, packages, &reader->damaged) {
		if (field.number != PACKAGES_PACKAGE)
			continue;
		pf_unpack(field.bytes, package, &reader->damaged);
		add_holder(reader, (struct pf_id){ PF_ID_PACKAGE, 0, package[PACKAGE_UID].value },
			   1 + pf_intern(reader, package[PACKAGE_NAME].bytes));
	}
}
