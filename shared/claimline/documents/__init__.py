"""Word, PDF, Markdown and HTML, each read once into blocks, for drafts, the library and the web."""
