/* SPDX-License-Identifier: GPL-2.0 */
/* The files of output/page/, as strings. */
#ifndef GP_OUTPUT_HTML_ASSETS_H
#define GP_OUTPUT_HTML_ASSETS_H

extern const char gp_page_html[];
extern const char gp_page_style[];
extern const char gp_page_script[];

extern const char gp_viewer_html[], gp_viewer_style[];

#endif
