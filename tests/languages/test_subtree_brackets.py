import random
import re
import warnings

import pytest
from nltk import Tree

from discrimine import mine
from discrimine.errors import SampleError
from discrimine.languages import subtree_brackets
from discrimine.languages.subtree import Subtree

PLAIN = "(S (NP (DT) (NN)) (VP (VBZ)) (.))"
WORDY = "(S (NP (DT The) (NN dog)) (VP (VBZ barks)) (. .))"


def whole(tree, **options):
    """The tree as the language sees it, which is its largest subtree."""
    return mine([[tree]], Subtree(**options), min_support=1)["pattern"].iloc[-1]


@pytest.mark.parametrize(
    "tree",
    [
        PLAIN,
        PLAIN.replace(" ", ""),
        WORDY,
        f"(ROOT {WORDY})",
        f"(TOP {PLAIN})",
        f"( {WORDY} )",
        f"({PLAIN})",
        Tree.fromstring(WORDY).pformat(margin=10).replace("\n", "\r\n\t"),
        Tree.fromstring(PLAIN),
        Tree.fromstring(f"(ROOT {WORDY})"),
        Tree.fromstring(f"( {WORDY})"),
    ],
)
def test_every_way_of_writing_a_parse_gives_the_same_tree(tree):
    assert whole(tree) == PLAIN
    assert mine([tree], min_support=1).equals(mine([[PLAIN]], min_support=1))


def test_words_can_be_kept():
    assert whole("(NP (DT The) (NN dog))", words=True) == "(NP (DT (The)) (NN (dog)))"


def test_bracketed_leaves_are_labels():
    assert (
        whole("(12 (7) (9 (7)))")
        == whole(Tree(12, [Tree(7, []), Tree(9, [Tree(7, [])])]))
        == "(12 (7) (9 (7)))"
    )


def test_bare_leaves_that_look_like_labels_get_a_warning():
    with pytest.warns(UserWarning, match="words=True"):
        assert whole("(A B C)") == "(A)"


def test_a_wrapper_around_several_trees_stays():
    assert whole("( (S) (S))") == whole("(ROOT (S) (S))") == "(ROOT (S) (S))"


def test_brackets_and_spaces_in_an_nltk_tree_do_not_change_its_shape():
    assert whole(Tree("a b", [Tree("(", [")"])]), words=True) == "(a_b (-LRB- (-RRB-)))"


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("(S (NP)", "tree 2 of 3 has unbalanced brackets, with 1 more '(' than ')'"),
        ("(S (NP))))", "2 more ')' than '('"),
        ("(S) (S)", "several trees"),
        ("(S)) ((S)", "unbalanced"),
        ("The dog barks.", "does not start with a bracket"),
        (" ", "is empty"),
        ("(())", "without a label"),
        ("(S ((NP)))", "without a label"),
        (None, "not NoneType"),
    ],
)
def test_a_broken_tree_names_its_sample_and_the_cause(tree, cause):
    with pytest.raises(SampleError, match=re.escape(cause)) as caught:
        Subtree().index([[PLAIN], [], [PLAIN, tree, PLAIN], [PLAIN]])
    assert caught.value.index == 2


def test_a_deep_nltk_tree_needs_no_stack():
    tree = Tree("a", [])
    for _ in range(5000):
        tree = Tree("a", [tree])
    assert Subtree().index([[tree]]).forest.depth.max() == 5000


def test_trees_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(subtree_brackets, "MAX_BRACKETS_PER_TREE", 100)
    endless = Tree("a", [])
    endless.append(endless)
    Subtree().index([["(a" * 100 + ")" * 100]])
    for tree in ("(a" * 101 + ")" * 101, endless):
        with pytest.raises(SampleError, match="limit of 100 nodes"):
            Subtree().index([[tree]])


def by_nltk(text):
    """The (depth, label) of each node, or None if NLTK refuses the text or finds an inner label missing."""
    try:
        tree = Tree.fromstring(text)
    except ValueError:
        return None
    nodes = [(len(at), getattr(tree[at], "_label", tree[at])) for at in tree.treepositions()]
    if nodes == [(0, "")] or not all(label for _, label in nodes[1:]):
        return None
    if tree.label() in ("", "ROOT") and len(tree) == 1:
        return [(depth - 1, label) for depth, label in nodes[1:]]
    return [(depth, label or "ROOT") for depth, label in nodes]


def test_fuzzed_text_reads_as_nltk_reads_it_or_is_refused():
    rng = random.Random(0)
    pieces = ["(a", "(a", "(ROOT", "(", ")", ")", ")", ")", " ", "\n", " b", "é", "\0", "\ud800"]
    accepted = 0
    for _ in range(4000):
        text = (
            rng.choice(["(", "(a", ""])
            + "".join(rng.choices(pieces, k=rng.randint(0, 7)))
            + rng.choice([")", ""])
        )
        expected = by_nltk(text)
        if expected is None:
            with pytest.raises(SampleError) as caught:
                Subtree(words=True).index([["(a)"], [text], ["(a)"]])
            assert caught.value.index == 1
            continue
        accepted += 1
        forest = Subtree(words=True).index([[text]]).forest
        assert [
            (d, forest.vocabulary[k]) for d, k in zip(forest.depth, forest.label, strict=True)
        ] == expected
        with warnings.catch_warnings(action="ignore"):
            assert Subtree().index([[text]]).n_units == 1
    assert accepted > 300
