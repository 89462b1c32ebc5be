"""What a study file says about its analysis."""

from foldwise.study.spec import Name, Spec


class ComparisonSpec(Spec):
    name: Name


class Published(Spec):
    figures: str | None = None


class Claim(Spec):
    text: str
