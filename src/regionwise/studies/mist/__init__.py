"""Wang, Maletic-Savatic and Liu (2022): the analyses, claims and figures of the MIST paper."""
