"""Who defines, calls or writes a name, found on demand by searching the project's text."""
