/* SPDX-License-Identifier: GPL-2.0 */
/* An interrupt line that exists only in software. */
#ifndef MODEL_LINE_H
#define MODEL_LINE_H

#include <linux/irq_work.h>

struct line {
	/* For the driver's request_irq(). */
	unsigned int irq;
	struct irq_work work;
	atomic_t due;
};

int line_init(struct line *line);

/* An edge, from any context. The handler runs on this CPU, unless another is still in it. */
void line_raise(struct line *line);

#endif
