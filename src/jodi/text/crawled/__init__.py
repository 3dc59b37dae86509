"""What crawls, PDFs and machine translation do to text, and how to see through it."""
