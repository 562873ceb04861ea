"""The sentences of Lines' steps."""

MESSAGES = {
    "line": "the line that points {way} from {head}",
    "leaves": "{line} can leave: nothing lies between it and the edge.",
    "leaves-and-frees": "{line} can leave: nothing lies between it and the edge. That frees {count} more.",
}
