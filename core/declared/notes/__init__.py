"""Design notes: Markdown files whose typed links declare what they rest on."""
