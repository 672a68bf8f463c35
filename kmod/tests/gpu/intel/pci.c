// SPDX-License-Identifier: GPL-2.0
/* The model as a PCI function: bus 0's configuration accesses for its slot are answered here. */
#include <linux/pci.h>

#include "line.h"
#include "mmio.h"
#include "model.h"

/* i915 calls its PMU "i915" only at this address. */
#define SLOT PCI_DEVFN(2, 0)
/* BAR 2. Nothing is behind it, so a buffer mapped through it holds no data. */
#define APERTURE_BYTES SZ_256M
#define GRAPHICS_CONTROL 0x50
#define MSI 0xac

static u8 config[256] __aligned(4);
static struct pci_ops *real_ops, model_ops;
static struct pci_dev *gpu;
static struct line line;

static int config_read(struct pci_bus *bus, unsigned int devfn, int where, int size, u32 *value)
{
	if (bus->number || devfn != SLOT)
		return real_ops->read(bus, devfn, where, size, value);
	*value = 0;
	if (where + size <= sizeof(config))
		memcpy(value, config + where, size);
	return 0;
}

static int config_write(struct pci_bus *bus, unsigned int devfn, int where, int size, u32 value)
{
	if (bus->number || devfn != SLOT)
		return real_ops->write(bus, devfn, where, size, value);

	switch (where) {
	case PCI_BASE_ADDRESS_0:
		value = (value & -BAR_BYTES) | PCI_BASE_ADDRESS_MEM_TYPE_64;
		break;
	case PCI_BASE_ADDRESS_2:
		value = (value & -APERTURE_BYTES) | PCI_BASE_ADDRESS_MEM_TYPE_64 |
			PCI_BASE_ADDRESS_MEM_PREFETCH;
		break;
	case MSI + PCI_MSI_FLAGS:
		value &= PCI_MSI_FLAGS_ENABLE;
		break;
	case PCI_COMMAND:
	case PCI_BASE_ADDRESS_1:
	case PCI_BASE_ADDRESS_3:
	case MSI + PCI_MSI_ADDRESS_LO:
	case MSI + PCI_MSI_DATA_32:
		break;
	default:
		return 0;
	}
	memcpy(config + where, &value, size);
	return 0;
}

static void fill_config(u16 device, bool for_xe)
{
	*(u16 *)&config[PCI_VENDOR_ID] = PCI_VENDOR_ID_INTEL;
	*(u16 *)&config[PCI_DEVICE_ID] = device;
	*(u16 *)&config[PCI_CLASS_DEVICE] = PCI_CLASS_DISPLAY_OTHER;
	config[PCI_REVISION_ID] = gen == 9 ? 0x06 : 0x0c;
	config[PCI_BASE_ADDRESS_0] = PCI_BASE_ADDRESS_MEM_TYPE_64;
	config[PCI_BASE_ADDRESS_2] = PCI_BASE_ADDRESS_MEM_TYPE_64 | PCI_BASE_ADDRESS_MEM_PREFETCH;
	/*
	 * No stolen memory, and a global page table of 8 MB. xe clears its table with a trap for
	 * each entry, so it gets 2 MB.
	 */
	config[GRAPHICS_CONTROL] = (for_xe ? 1 : 3) << 6;
	/* xe insists on MSI. */
	if (for_xe) {
		config[PCI_STATUS] = PCI_STATUS_CAP_LIST;
		config[PCI_CAPABILITY_LIST] = MSI;
		config[MSI] = PCI_CAP_ID_MSI;
	}
}

void pci_interrupt(void)
{
	/* Turning MSI on changes the number. */
	line.irq = gpu->irq;
	line_raise(&line);
}

static int replace_slot(struct pci_bus *bus)
{
	static struct mmio_region bar = { .size = BAR_BYTES, .read = bar_read, .write = bar_write };
	struct pci_dev *placeholder = pci_get_slot(bus, SLOT);
	int error;

	if (placeholder) {
		pci_stop_and_remove_bus_device(placeholder);
		pci_dev_put(placeholder);
	}
	real_ops = bus->ops;
	model_ops = *real_ops;
	model_ops.read = config_read;
	model_ops.write = config_write;
	pci_bus_set_ops(bus, &model_ops);

	gpu = pci_scan_single_device(bus, SLOT);
	if (!gpu)
		return -ENODEV;
	error = pci_assign_resource(gpu, 2) ?: pci_assign_resource(gpu, 0);
	if (error)
		return error;
	gpu->irq = line.irq;
	bar.start = pci_resource_start(gpu, 0);
	error = mmio_trap(&bar);
	if (!error)
		pci_bus_add_device(gpu);
	return error;
}

int pci_plug(u16 device, bool for_xe)
{
	int error = line_init(&line);

	if (error)
		return error;
	fill_config(device, for_xe);
	pci_lock_rescan_remove();
	error = replace_slot(pci_find_bus(0, 0));
	pci_unlock_rescan_remove();
	return error;
}
