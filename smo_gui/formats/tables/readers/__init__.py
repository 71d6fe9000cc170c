"""One reader for each format. Each gives a Table, and `reading` chooses among them."""
