import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text

import helpers


def report(TP, TN, FP, FN, prevalence=0.05, population="adultos"):
    truth, scores = (np.repeat(v, [TP, TN, FP, FN]) for v in ([1, 0, 0, 1], [0.9, 0.1, 0.9, 0.3]))
    helpers.plot_informe(truth, scores[:, None], 0.3, prevalence, population)
    figure = plt.gcf()
    figure.draw_without_rendering()
    plt.close(figure)
    return "\n".join(text.get_text() for text in figure.findobj(Text))


def test_the_report_carries_the_rates_to_the_population():
    text = report(40, 65, 7, 2, population="quienes pagan de 5 $ a 9 $_")
    assert "quienes pagan de 5 $ a 9 $_" in text
    assert "Sensibilidad: 0.952\n(de 0.842 a 0.987)" in text
    assert "Especificidad: 0.903\n(de 0.813 a 0.952)" in text
    assert "VPP en la población: 0.340\n(de 0.2" in text
    assert all(count in text for count in ["48 TP", "2 FN", "92 FP", "858 TN"])


def test_without_false_positives_the_vpp_is_not_given_as_certain():
    assert "VPP en la población: 1.000\n(sin intervalo fiable)" in report(40, 72, 0, 2)


def test_a_percentage_for_the_prevalence_and_a_single_class_are_refused():
    with pytest.raises(ValueError, match="proporción"):
        report(40, 65, 7, 2, prevalence=5)
    with pytest.raises(ValueError, match="ceros y unos"):
        report(40, 0, 0, 2)
