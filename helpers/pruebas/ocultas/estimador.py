"""Un estimador que no le dice a scikit-learn que es un clasificador."""

from typing import Any, Self

from sklearn.base import BaseEstimator


class Casero(BaseEstimator):
    def fit(self, X: Any, y: Any) -> Self:
        self.corte_ = X[y == 1, 0].mean()
        return self

    def predict(self, X: Any) -> Any:
        return X[:, 0] > self.corte_
