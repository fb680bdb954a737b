"""`python -m yazses.gen_vectors`: writes everything in the contract that derives from the code."""
