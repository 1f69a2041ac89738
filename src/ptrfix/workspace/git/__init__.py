"""What git knows: the files of a checkout, and the lines that changed."""
