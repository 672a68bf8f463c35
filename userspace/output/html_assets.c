// SPDX-License-Identifier: GPL-2.0
#include "output/html_assets.h"

/* Defines @name as the files that follow it, joined. html.mk rebuilds this when they change. */
#define ASSET(name, ...)                                                               \
	__asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n"                 \
		".irp file, " #__VA_ARGS__ "\n.incbin \"output/page/\\file\"\n.endr\n" \
		".byte 0\n.popsection")

ASSET(gp_page_html, page.html);
ASSET(gp_page_style, theme.css, document.css);
ASSET(gp_viewer_html, viewer.html);
ASSET(gp_viewer_ending, ending.html);
ASSET(gp_viewer_style, viewer.css);
/* clang-format off */
ASSET(gp_viewer_script, format.js, model.js, canvas.js, frame_lanes.js, engine_lanes.js,
	other_lanes.js, timeline.js, controls.js, panel.js, main.js);
/* clang-format on */
