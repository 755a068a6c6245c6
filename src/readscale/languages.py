"""English names for ISO 639-1 codes."""

LANGUAGE_NAMES = {
    "de": "German",
    "el": "Greek",
    "en": "English",
    "es": "Spanish",
    "fi": "Finnish",
    "he": "Hebrew",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "nl": "Dutch",
    "ru": "Russian",
    "tr": "Turkish",
    "zh": "Chinese",
}
