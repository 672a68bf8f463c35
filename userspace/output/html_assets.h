/* SPDX-License-Identifier: GPL-2.0 */
/* The files of output/page/, as strings. */
#ifndef GP_OUTPUT_HTML_ASSETS_H
#define GP_OUTPUT_HTML_ASSETS_H

/* Of every page: */
extern const char gp_page_html[], gp_page_style[];

/* Of the timeline: */
extern const char gp_viewer_html[], gp_viewer_ending[], gp_viewer_style[], gp_viewer_script[];

#endif
