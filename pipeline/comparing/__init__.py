"""`misheard compare`: what each method is worth on a corpus."""
