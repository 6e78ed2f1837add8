"""A ship's turn: who acts, what each post may declare, and carrying it out."""
