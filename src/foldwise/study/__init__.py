"""Study files and catalogs as validated objects, and the plan made from them. Light imports only."""
