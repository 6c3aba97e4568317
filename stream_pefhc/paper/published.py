"""The figures that the two papers print, to stand beside ours."""

from typing import Literal, NamedTuple


class Variant(NamedTuple):
    """One of the eight ways to run the paper's method (section 4.8.1)."""

    senses: Literal["first", "lesk"]
    cluster_threshold: float
    members: Literal["all", "top-half"]

    def __str__(self) -> str:
        wsd = "WSD" if self.senses == "lesk" else "No WSD"
        return f"{wsd}, {self.cluster_threshold}, {self.members.replace('-', ' ')}"


VARIANTS = [
    Variant(senses, threshold, members)
    for senses in ("first", "lesk")
    for threshold in (0.15, 0.2)
    for members in ("top-half", "all")
]
LENIENT = Variant("first", 0.15, "all")
RIGOROUS = Variant("lesk", 0.2, "top-half")
K_MEANS, FUZZY_C_MEANS = "k-means", "Fuzzy c-means"
COSINE = "Cosine 0.7"

System = Variant | str

COSINES: dict[System, float] = {"Cosine 0.5": 0.5, "Cosine 0.6": 0.6, COSINE: 0.7}
BASELINES = (K_MEANS, FUZZY_C_MEANS, *COSINES)
CHARTED: dict[str, System] = {"PEFHC": RIGOROUS} | {
    name: name for name in (COSINE, K_MEANS, FUZZY_C_MEANS)
}

RELATED_WORDS = {"verbs": {0.15: 75, 0.2: 67}, "nouns": {0.15: 78, 0.2: 71}}

# Tables 4.1 and 4.2: true pairs, false pairs, precision. Our copy of Table 4.2 lacks the
# precision of cosine 0.6 and 0.7, which is worked out here from Table 4.1.
MSRP: dict[System, tuple[int, int, float]] = {
    K_MEANS: (2770, 1156, 70.6),
    "Cosine 0.5": (3607, 1328, 73.0),
    "Cosine 0.6": (3041, 861, 77.9),
    "Cosine 0.7": (2154, 523, 80.5),
    FUZZY_C_MEANS: (372, 174, 68.1),
    VARIANTS[0]: (2409, 589, 80.4),
    VARIANTS[1]: (2542, 635, 80.0),
    VARIANTS[2]: (2285, 559, 80.3),
    VARIANTS[3]: (2380, 593, 80.0),
    VARIANTS[4]: (2572, 605, 80.9),
    VARIANTS[5]: (2620, 618, 80.9),
    VARIANTS[6]: (2544, 596, 81.0),
    VARIANTS[7]: (2633, 619, 80.9),
}
RELATIVE_RECALL: dict[System, float] = {
    K_MEANS: 0.78,
    RIGOROUS: 0.73,
    COSINE: 0.64,
    FUZZY_C_MEANS: 0.11,
}

# Tables 4.4 to 4.6: entropy, purity, V-measure.
Clusterings = dict[System, tuple[float, float, float]]
CLIPS_BY_VARIANT: Clusterings = {
    VARIANTS[0]: (5.7, 64.8, 83.9),
    VARIANTS[1]: (11.0, 79.4, 83.1),
    VARIANTS[2]: (5.6, 65.6, 84.0),
    VARIANTS[3]: (10.9, 78.8, 83.0),
    VARIANTS[4]: (5.1, 63.1, 84.0),
    VARIANTS[5]: (6.9, 70.8, 84.1),
    VARIANTS[6]: (4.8, 61.3, 84.3),
    VARIANTS[7]: (6.9, 70.1, 84.3),
}
CLIPS_BY_BASELINE: Clusterings = {
    K_MEANS: (19.7, 39.0, 80.0),
    FUZZY_C_MEANS: (32.6, 47.7, 67.3),
    "Cosine 0.5": (93.5, 11.3, 11.4),
    "Cosine 0.6": (63.9, 33.6, 33.9),
    "Cosine 0.7": (10.3, 55.0, 84.0),
}
ALL_CLIPS: Clusterings = {
    LENIENT: (34.9, 44.1, 69.0),
    RIGOROUS: (19.4, 41.3, 77.1),
    K_MEANS: (68.0, 2.4, 42.7),
    COSINE: (66.9, 7.0, 43.2),
    FUZZY_C_MEANS: (86.8, 0.8, 19.6),
}
CLIPS_PARTITION: dict[System, float] = {RIGOROUS: 0.44, FUZZY_C_MEANS: 0.16}
ALL_CLIPS_PARTITION: dict[System, float] = {LENIENT: 0.8, RIGOROUS: 0.9, FUZZY_C_MEANS: 0.3}

# The Tamil paper's Table 2 (precision, recall, F-measure, by classifier and label), 3 and 4.
TAMIL_CLASSES = {
    ("svm", True): (0.80, 0.81, 0.80),
    ("svm", False): (0.73, 0.72, 0.72),
    ("maxent", True): (0.74, 0.66, 0.70),
    ("maxent", False): (0.58, 0.68, 0.63),
}
TAMIL_CONFUSION = {True: (427, 104), False: (99, 270)}
TAMIL_RATES = {
    "sensitivity": ("recall", 0.8118),
    "specificity": ("specificity", 0.7219),
    "accuracy": ("accuracy", 0.7744),
    "positive predictive value": ("positive_predictive_value", 0.8041),
    "negative predictive value": ("negative_predictive_value", 0.7317),
}
