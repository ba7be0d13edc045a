"""Settings of the manual's site, which ``make docs`` builds."""

import ntangle

project = "ntangle"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon"]
myst_heading_anchors = 3

autodoc_default_options = {"members": True, "exclude-members": "set_fit_request, set_score_request"}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_param = False  # Parameters that share a description then share one entry.
# On macOS and Windows, the pages of ``Network`` and ``network`` would otherwise be one file.
autosummary_filename_map = {
    f"ntangle.{name}": f"ntangle.{name}-class"
    for name in ntangle.__all__
    if name != name.lower() and name.lower() in ntangle.__all__
}

html_theme = "furo"
html_title = "ntangle"
html_static_path = ["_static"]
html_css_files = ["output.css"]
html_show_copyright = False
html_copy_source = False
