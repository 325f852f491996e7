"""An evaluation as people read it: a page, a spreadsheet of errors, and tables and charts for notebooks."""
