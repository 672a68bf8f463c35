/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Included before each source file of panfrost and lima. It stands in for the calls that they make
 * and that a kernel for PCs lacks: two about the device tree, and two for Arm's page tables.
 */
#ifndef MODEL_MALI_STAND_INS_H
#define MODEL_MALI_STAND_INS_H

#include <linux/device.h>
#include <linux/io-pgtable.h>
#include <linux/of.h>
#include <linux/pm_opp.h>

/* The model's platform data is its compatible string. */
static inline const void *model_match_data(const struct device *dev)
{
	const struct of_device_id *id = dev->driver->of_match_table;

	while (*id->compatible && strcmp(id->compatible, dev_get_platdata(dev)))
		id++;
	return id->data;
}

static inline int model_add_no_steps(struct device *dev)
{
	return -ENODEV;
}

static inline struct io_pgtable_ops *model_alloc_tables(enum io_pgtable_fmt format,
							struct io_pgtable_cfg *cfg, void *cookie)
{
	struct io_pgtable *tables = io_pgtable_arm_mali_lpae_init_fns.alloc(cfg, cookie);

	if (!tables)
		return NULL;
	tables->fmt = format;
	tables->cookie = cookie;
	tables->cfg = *cfg;
	return &tables->ops;
}

#define of_device_get_match_data model_match_data
#define devm_pm_opp_of_add_table model_add_no_steps
#define alloc_io_pgtable_ops model_alloc_tables
#define free_io_pgtable_ops(tables) \
	io_pgtable_arm_mali_lpae_init_fns.free(io_pgtable_ops_to_pgtable(tables))

#endif
