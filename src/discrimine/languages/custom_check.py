"""Testing a user's language against the rules that the search relies on."""

from typing import Any

from discrimine.languages.custom import ROOT, CustomLanguage, Known, LanguageError
from discrimine.languages.values import plain


def check_language(language: CustomLanguage, X: Any, max_size: int = 3, max_patterns: int = 20_000) -> int:
    """Test a language on a few small samples, and return how many patterns were checked.

    Every pattern that occurs, up to `max_size` and smallest first, is counted in every sample. A
    `LanguageError` names the first count that grows, duplicate pattern, child that `children` missed, or
    option that a model file would lose.
    """
    if not isinstance(language, CustomLanguage):
        raise TypeError(f"check_language takes an instance of a CustomLanguage, not {language!r}.")
    _check_options(language)
    corpus = language.index(X)
    everywhere = range(corpus.n_samples)
    queue = [(Known(ROOT, (), None), corpus.root().matches[0])]
    for parent, ceilings in queue:
        if len(parent.code) == max_size:
            break
        for child, found in corpus.tally(parent.pattern, ceilings).items():
            if len(queue) > max_patterns:
                return max_patterns
            queue.append((corpus.remember(child, parent), found))
            for sample in everywhere:
                count = corpus.count_below(child, sample, parent.pattern, ceilings.get(sample, 0))
                if count != found.get(sample, 0):
                    raise LanguageError(
                        f"{child!r} counts {count} in sample {sample} (counting from 0), but "
                        f"children({parent.pattern!r}, sample) missed it, or count gave two answers."
                    )
            for part in language.parts(child) if parent.code else ():
                within = corpus.counts(part, found)
                for sample in found:
                    corpus.count_below(child, sample, part, within.get(sample, 0))
    if len(queue) == 1:
        raise LanguageError(f"No pattern of {language.name} occurs in these samples, so nothing was checked.")
    return len(queue) - 1


def _check_options(language: CustomLanguage) -> None:
    try:
        plain(list(language.describe().values()))
    except TypeError as cause:
        raise LanguageError(f"To be kept in a model file, an option of {language.name} {cause}.") from None
