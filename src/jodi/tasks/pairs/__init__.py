"""Does the Indic sentence translate the English one?"""
