"""How big a file may be."""

# Every file.
MAX_TEXT_CHARACTERS = 100_000
MAX_ROW_CHARACTERS = 2_000_000  # room for two texts with each letter written as \uXXXX
MAX_REFERENCE_CHARACTERS = 1_000  # ROUGE-L takes the product of two headlines' lengths

# Uploads to the page. The commands take bigger files.
MAX_UPLOAD_MEGABYTES = 200
MAX_UPLOAD_ROWS = 200_000
