"""The figures show the numbers of `solutions` and scikit-learn, and are accessible."""

import re
from functools import cache

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sklearn.linear_model import HuberRegressor, LinearRegression, Ridge

from book.extensions import pages
from book.extensions.javascript import NODE_MODULES
from book.figures.data import FIGURES, load_dataset
from solutions.costs import cost
from solutions.descent import gradient_descent
from solutions.exact import least_squares
from solutions.lines import add_bias
from solutions.metrics import r2_score
from solutions.scaling import standardize

KM, MINUTES = load_dataset("deliveries")
X = add_bias(KM)
FIGURE_PAGES = {
    name: page
    for page in pages.list_pages()
    for name in re.findall(r"\{play\} ([\w-]+)", pages.get_source_path(page).read_text("utf-8"))
}
PHONE_OPTIONS = {
    "viewport": {"width": 390, "height": 664},  # Without the browser's own bars.
    "has_touch": True,
    "color_scheme": "dark",
}


@pytest.fixture(scope="module")
def open_figure(browser, site_url):
    """A function that returns a figure's locator by name, in its initial state, on a phone."""
    errors = []
    context = browser.new_context(reduced_motion="reduce", **PHONE_OPTIONS)
    context.on("weberror", lambda event: errors.append(event.error))
    context.on("console", lambda message: errors.append(message.text))

    @cache
    def open_page(page_name):
        page = context.new_page()
        page.goto(f"{site_url}{page_name}.html")
        page.add_script_tag(path=NODE_MODULES / "axe-core" / "axe.min.js")
        return page

    def locate_figure(name):
        figure = open_page(FIGURE_PAGES[name]).locator(f"#play-{name}")
        figure.page.bring_to_front()
        figure.scroll_into_view_if_needed()
        click_button(figure, "Start again")
        return figure

    yield locate_figure
    assert not errors


def click_button(figure, name):
    figure.get_by_role("button", name=name).click()


def read_value(slider):
    return float(slider.input_value())


def move_sliders(figure, **values):
    for name, value in values.items():
        slider = figure.locator(f"input[name={name}]")
        slider.focus()
        for key, limit in [("Home", "min"), ("End", "max")]:  # Each key press renders the figure.
            if abs(value - float(slider.get_attribute(limit))) < abs(value - read_value(slider)):
                slider.press(key)
        distance = value - read_value(slider)
        for _ in range(round(abs(distance) / float(slider.get_attribute("step")))):
            figure.page.keyboard.press("ArrowRight" if distance > 0 else "ArrowLeft")
        assert read_value(slider) == pytest.approx(value)


def read_readouts(figure, *names):
    texts = [figure.locator(f"[data-readout={name}]").inner_text() for name in names]
    return [float(text.replace("−", "-").replace(",", "")) for text in texts]


def get_note(figure):
    return figure.locator(".current").get_attribute("data-note")


def approx_readouts(*numbers):
    return pytest.approx(numbers, abs=0.0051)


@pytest.mark.parametrize("name", FIGURES)
def test_figure_fits_a_phone_and_every_control_works_by_keyboard(open_figure, name):
    figure = open_figure(name)
    controls = figure.get_by_role("slider").all()
    assert controls
    for control in controls:
        before = figure.locator("dl").inner_text()
        at_top = control.evaluate("slider => slider.max && slider.value === slider.max")
        control.press("PageDown" if at_top else "PageUp")
        assert figure.locator("dl").inner_text() != before
    assert figure.evaluate("root => root.scrollWidth <= root.clientWidth")
    slider_boxes = [slider.bounding_box() for slider in figure.locator("input").all()]
    top = figure.locator(".figure-panels").bounding_box()["y"]
    for box in slider_boxes:
        assert box["width"] > 300
        assert box["y"] + box["height"] - top < PHONE_OPTIONS["viewport"]["height"] - 56
    assert not figure.page.workers
    assert figure.evaluate("async root => (await axe.run(root)).violations.map(v => v.id)") == []


@pytest.mark.parametrize("name", FIGURES)
def test_prerendered_figure_matches_the_initial_state(open_figure, site, name):
    html = (site / f"{FIGURE_PAGES[name]}.html").read_text("utf-8")
    prerendered = re.search(rf'data-figure="{name}".*?</figure>', html, re.DOTALL)[0]
    figure = open_figure(name)
    assert (
        re.findall(r'data-readout="\w+">(.*?)<', prerendered)
        == figure.locator("dd").all_inner_texts()
    )
    shapes = BeautifulSoup(prerendered, "html.parser")
    for selector in ("svg", "circle", "[aria-label=line] path"):
        assert len(shapes.select(selector)) == figure.locator(selector).count()


def test_touch_drags_a_handle_and_updates_the_live_region(open_figure):
    figure = open_figure("fit-by-eye")
    handle = figure.get_by_role("slider", name="Minutes at 10 km")
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    session = figure.page.context.new_cdp_session(figure.page)
    for kind, rise in [("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchEnd", 40)]:
        point = {"x": box["x"] + 30, "y": box["y"] + 30 - rise}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(figure.get_by_role("status")).to_contain_text("Slope θ₁ 2.0")
    assert handle.bounding_box()["y"] == pytest.approx(box["y"] - 40, abs=1)
    intercept, slope, prediction = read_readouts(figure, "intercept", "slope", "prediction")
    assert prediction == pytest.approx(intercept + 5 * slope, abs=0.051)


def test_drag_line_draws_squares_and_shows_the_cost(open_figure):
    figure = open_figure("drag-line")
    assert read_readouts(figure, "cost") == approx_readouts(
        cost(X, MINUTES, np.array(read_readouts(figure, "intercept", "slope")))
    )
    sides = figure.locator("[aria-label=rect] rect").evaluate_all(
        "all => all.map(rect => [rect.width.baseVal.value, rect.height.baseVal.value])"
    )
    assert len(sides) == len(MINUTES)
    np.testing.assert_allclose(*np.transpose(sides), atol=0.01)
    click_button(figure, "Best line")
    assert read_readouts(figure, "intercept", "slope") == approx_readouts(
        *least_squares(X, MINUTES)
    )


def test_the_contours_are_curves_of_equal_cost(open_figure):
    figure = open_figure("cost-contours")
    move_sliders(figure, intercept=-0.5, slope=2.2)
    assert read_readouts(figure, "cost") == approx_readouts(cost(X, MINUTES, np.array([-0.5, 2.2])))
    contours = figure.locator("svg").first.evaluate(
        """svg => [...svg.querySelectorAll("[aria-label=line] path")].map(path =>
            path.getAttribute("d").slice(1).split("L").map(point => point.split(",").map(
                (pixel, axis) => svg.scale("xy"[axis]).invert(parseFloat(pixel)))))"""
    )
    for contour, level in zip(contours, [5, 10, 30, 100, 300, 1000], strict=True):
        np.testing.assert_allclose(
            [cost(X, MINUTES, np.array(t)) for t in contour], level, rtol=1e-3
        )


@pytest.mark.parametrize(
    ("rate", "expected_note"), [(0.01, "monotonic"), (0.035, "oscillating"), (0.036, "diverging")]
)
def test_the_descent_is_that_of_solutions(open_figure, rate, expected_note):
    figure = open_figure("descent-steps")
    move_sliders(figure, rate=rate, stepCount=18)
    click_button(figure, "Step on")
    theta, costs = gradient_descent(X, MINUTES, np.zeros(2), rate, 19)
    assert read_readouts(figure, "intercept", "slope", "cost") == approx_readouts(*theta, costs[-1])
    assert get_note(figure) == expected_note
    assert (costs[-1] > costs[0]) == (expected_note == "diverging")
    click_button(figure, "Play")  # A diverging path must not log a console error.


def list_points_outside_plot(panel):
    return panel.locator("svg").evaluate(
        """svg => [...svg.querySelectorAll("circle")].map(circle => circle.cy.baseVal.value)
            .filter(y => y > svg.scale("y").range[0] || y < svg.scale("y").range[1])"""
    )


def test_step_button_takes_one_step_between_the_stops_of_the_slider(open_figure):
    figure = open_figure("descent-steps")
    move_sliders(figure, stepCount=40)
    step_count = int(figure.locator("[data-value=stepCount]").inner_text())
    assert step_count > 50
    click_button(figure, "Step on")
    expect(figure.locator("[data-value=stepCount]")).to_have_text(str(step_count + 1))


def test_diverging_cost_stays_in_its_panel_and_is_not_announced_at_step_zero(open_figure):
    figure = open_figure("descent-steps")
    for slider in figure.get_by_role("slider").all():
        slider.press("End")
    assert read_readouts(figure, "cost")[0] > 1e100
    assert list_points_outside_plot(figure.locator(".figure-panel").last) == []
    figure.get_by_role("slider").last.press("Home")
    assert get_note(figure) == "start"


def test_validation_error_stays_in_its_panel_at_every_degree(open_figure):
    assert list_points_outside_plot(open_figure("degree").locator(".figure-panel").last) == []


def test_home_and_end_move_a_handle_to_its_limits(open_figure):
    handle = open_figure("fit-by-eye").get_by_role("slider").first
    for key, limit in [("Home", "aria-valuemin"), ("End", "aria-valuemax")]:
        handle.press(key)
        assert float(handle.get_attribute("aria-valuenow")) == pytest.approx(
            float(handle.get_attribute(limit))
        )


@pytest.mark.parametrize(
    ("movement", "expected_degree"), [((0, -120), "1"), ((120, 0), "12"), ((0, 0), "9")]
)
def test_drag_or_tap_moves_a_slider_and_a_scroll_does_not(open_figure, movement, expected_degree):
    figure = open_figure("degree")
    figure.locator("input").evaluate("input => input.scrollIntoView({ block: 'center' })")
    box, scroll_position = figure.locator("input").bounding_box(), figure.page.evaluate("scrollY")
    start = np.array([box["x"] + 0.72 * box["width"], box["y"] + box["height"] / 2])
    session = figure.page.context.new_cdp_session(figure.page)
    for index, kind in enumerate(["touchStart", *["touchMove"] * 9, "touchEnd"]):
        x, y = start + np.multiply(movement, index / 10)
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    expect(figure.locator("[data-value]")).to_have_text(expected_degree, timeout=2000)
    assert figure.locator("input").input_value() == expected_degree
    assert (figure.page.evaluate("scrollY") > scroll_position) == (movement[1] < 0)


def test_standardizing_lowers_the_condition_number(open_figure):
    figure = open_figure("scaling-valley")
    [before] = read_readouts(figure, "stepCount")
    click_button(figure, "Standardise")
    condition, steps = read_readouts(figure, "conditionNumber", "stepCount")
    correlations = np.corrcoef(load_dataset("parcels")[0][:, :2].T)
    assert condition == pytest.approx(np.linalg.cond(correlations), abs=0.051)
    assert steps < before / 10


def test_r_squared_is_zero_at_the_mean_and_goes_below(open_figure):
    figure = open_figure("r-squared")
    assert read_readouts(figure, "r2") == approx_readouts(r2_score(MINUTES, X @ [20, 1.2]))
    click_button(figure, "Match the mean")
    assert read_readouts(figure, "r2") == [0]
    figure.get_by_role("slider").last.press("PageDown")
    assert read_readouts(figure, "r2")[0] < 0
    assert get_note(figure) == "negative"


@pytest.mark.parametrize("minutes", [0, 43, 100])
def test_the_outliers_lines_are_those_of_scikit_learn(open_figure, minutes):
    figure = open_figure("outlier")
    move_sliders(figure, minutes=minutes)
    km, y = (column[::3] for column in load_dataset("punctures"))
    y[-1] = minutes
    models = [LinearRegression(), Ridge(10), HuberRegressor(alpha=0)]
    slopes = [model.fit(km, y).coef_[0] for model in models]
    assert read_readouts(figure, "leastSquares", "ridge", "huber") == approx_readouts(*slopes)


def test_the_ridge_path_is_that_of_scikit_learn(open_figure):
    figure = open_figure("ridge-path")
    move_sliders(figure, penaltyIndex=32)
    features, y = load_dataset("parcels")
    model = Ridge(float(figure.locator("[data-value]").inner_text())).fit(
        standardize(features)[0], y
    )
    assert read_readouts(figure, "distance", "weight", "floors", "lights") == approx_readouts(
        *model.coef_
    )


@pytest.mark.parametrize(
    ("degree", "expected_note"), [(1, "underfit"), (4, "good"), (10, "overfit")]
)
def test_the_polynomials_are_those_of_numpy(open_figure, degree, expected_note):
    figure = open_figure("degree")
    move_sliders(figure, degree=degree)
    celsius, y = load_dataset("battery")
    errors = np.polynomial.Polynomial.fit(celsius[:20, 0], y[:20], degree)(celsius[:, 0]) - y
    assert read_readouts(figure, "trainingError", "validationError") == approx_readouts(
        *np.sqrt(np.mean(errors.reshape(3, 20) ** 2, 1))[:2]
    )
    assert get_note(figure) == expected_note


def test_excess_cost_falls_with_batch_size_and_full_batch_matches_solutions(open_figure):
    figure = open_figure("batch-noise")
    excess_costs = []
    for size in range(7):
        move_sliders(figure, sizeIndex=size)
        excess_costs += read_readouts(figure, "meanExcessCost")
    assert excess_costs == sorted(set(excess_costs), reverse=True)
    move_sliders(figure, stepCount=5)
    Z = add_bias(standardize(KM)[0])
    _theta, costs = gradient_descent(Z, MINUTES, np.array([20, 4]), 0.2, 5)
    assert read_readouts(figure, "rowCount", "cost") == approx_readouts(5 * 80, costs[-1])
