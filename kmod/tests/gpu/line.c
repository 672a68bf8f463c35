// SPDX-License-Identifier: GPL-2.0
#include <linux/irq.h>

#include "line.h"
#include "truth.h"

/* The kernel drops an interrupt whose handler is running on another CPU, so that CPU takes it too. */
static void deliver(struct irq_work *work)
{
	struct line *line = container_of(work, struct line, work);

	if (atomic_fetch_inc(&line->due))
		return;
	do {
		truth_count_interrupt();
		generic_handle_irq(line->irq);
	} while (atomic_dec_return(&line->due));
}

int line_init(struct line *line)
{
	int irq = irq_alloc_desc(0);

	if (irq < 0)
		return irq;
	irq_set_chip_and_handler(irq, &dummy_irq_chip, handle_simple_irq);
	irq_modify_status(irq, IRQ_NOREQUEST | IRQ_NOAUTOEN, IRQ_NOPROBE);
	line->irq = irq;
	/* A real-time kernel would run any other kind of work in a thread. */
#ifdef IRQ_WORK_INIT_HARD
	line->work = IRQ_WORK_INIT_HARD(deliver);
#else
	init_irq_work(&line->work, deliver);
#endif
	return 0;
}

void line_raise(struct line *line)
{
	irq_work_queue(&line->work);
}
