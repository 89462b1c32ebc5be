"""Downloads, wheels and archives: where the bytes of a data set come from."""
