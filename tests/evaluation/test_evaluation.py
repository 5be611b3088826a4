import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin

from discrimine import DataError, evaluation
from discrimine.errors import SampleError
from discrimine.io.samples import Dataset


def runs(n=120, **columns):
    """Every third run fails, and only a failing one holds "x". Runs 0 and 60 are identical, and so on."""
    X = [[str(k % 60), *["x"] * (k % 3 == 0)] for k in range(n)]
    return Dataset(X, ["fail" if "x" in x else "pass" for x in X], [f"r{k}" for k in range(n)], **columns)


class Spotter(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, groups=None):
        if ["broken"] in X:
            raise SampleError(X.index(["broken"]), "it is broken.")
        self.classes_ = np.unique(y)
        self.patterns_ = pd.DataFrame({"text": ["x", f"{len(set(groups))} groups"], "weight": [-2.0, 1.0]})
        return self

    def decision_function(self, X):
        return np.array([-1.0 if "x" in x else 1.0 for x in X])

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


def test_folds_split_neither_groups_nor_identical_samples():
    data = runs(groups=[str(k // 2) for k in range(120)])
    folds = evaluation.make_folds(data, 5)
    assert (folds[:60] == folds[60:]).all()
    assert (folds[::2] == folds[1::2]).all()
    assert pd.crosstab(folds, data.y).to_numpy().tolist() == [[8, 16]] * 5
    plain = evaluation.make_folds(data, 5, together=False)
    assert (plain[:60] != plain[60:]).any()


def test_a_class_in_one_group_cannot_be_cross_validated():
    data = runs(groups=["g" if k % 3 == 0 else str(k) for k in range(120)])
    with pytest.raises(DataError, match="class 'fail' has 1 independent"):
        evaluation.make_folds(data)


def test_time_splits_train_on_the_past_and_on_other_groups():
    times = np.random.default_rng(0).integers(0, 40, 120)
    data = runs(times=times, groups=[str(k // 2) for k in range(120)])
    splits = evaluation.time_splits(data, 3)
    assert len(splits) == 3
    for train, test in splits:
        assert times[train].max() < times[test].min()
        assert not set(data.groups[train]) & set(data.groups[test])


def test_time_order_of_a_file_sorted_by_class_is_refused():
    data = runs()
    with pytest.raises(DataError, match="sorted by class"):
        evaluation.time_splits(data.take(np.argsort(data.y)))


@pytest.mark.parametrize("n_classes", [2, 4])
def test_scores_equal_scikit_learns(n_classes):
    rng = np.random.default_rng(n_classes)
    truth, shares = rng.integers(0, n_classes, 200), rng.dirichlet(np.ones(n_classes), 200)
    predicted, decision = shares.argmax(axis=1), shares[:, 1] if n_classes == 2 else shares
    assert evaluation.score(truth, predicted, decision, range(n_classes)) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, predicted),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
            "auc": metrics.roc_auc_score(truth, decision, multi_class="ovr"),
        }
    )


def test_cross_validation_predicts_each_sample_once_and_counts_stable_patterns():
    data = runs(groups=[str(k) for k in range(120)])
    result = evaluation.cross_validate(
        Spotter(), data, evaluation.fold_splits([0] * 20 + [1] * 50 + [2] * 50)
    )
    assert result.scores[["balanced_accuracy", "auc", "n_patterns"]].to_numpy().tolist() == [[1, 1, 2]] * 3
    assert result.predictions["id"].tolist() == list(data.ids)
    stable = evaluation.stability(result.patterns).to_numpy().tolist()
    assert stable == [["x", 3, -2.0], ["70 groups", 2, 1.0], ["100 groups", 1, 1.0]]


def test_a_broken_sample_is_reported_under_its_id():
    data = runs()
    data.X[100] = ["broken"]
    with pytest.raises(DataError, match="Sample 'r100': it is broken"):
        evaluation.cross_validate(Spotter(), data, evaluation.fold_splits([0] * 60 + [1] * 60))
