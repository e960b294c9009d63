// The arithmetic that runs in the page. The browser tests compare it with `solutions`.

export const computeSum = (values) => values.reduce((total, value) => total + value, 0);
export const computeMean = (values) => computeSum(values) / values.length;

export const predict = ([intercept, slope], x) => intercept + slope * x;
export const computeErrors = (points, theta) => points.map(([x, y]) => predict(theta, x) - y);
export const computeSquaredErrors = (points, theta) => computeErrors(points, theta).map((error) => error ** 2);
export const computeCost = (points, theta) => computeMean(computeSquaredErrors(points, theta)) / 2;

/** Return [θ₀, θ₁, J] at zero and after each of `stepCount` steps of gradient descent. */
export function runDescent(points, rate, stepCount) {
  const path = [];
  const m = points.length;
  let [intercept, slope] = [0, 0];
  while (path.length <= stepCount) {
    let [squaredErrorSum, interceptGradient, slopeGradient] = [0, 0, 0];
    for (const point of points) {
      const error = intercept + slope * point[0] - point[1];
      squaredErrorSum += error ** 2;
      interceptGradient += error;
      slopeGradient += error * point[0];
    }
    path.push([intercept, slope, squaredErrorSum / (2 * m)]);
    intercept -= (rate * interceptGradient) / m;
    slope -= (rate * slopeGradient) / m;
  }
  return path;
}

/** Return the points of the ellipse on which the cost equals `level`. */
export function computeContour({ optimum, minCost, axes }, level) {
  const radius = Math.sqrt(level - minCost);
  return Array.from({ length: 121 }, (_, index) => {
    const angle = (index * Math.PI) / 60;
    return axes.map(([a, b], axis) => optimum[axis] + radius * (a * Math.cos(angle) + b * Math.sin(angle)));
  });
}

export function formatNumber(value, digits = 2) {
  const notation = Math.abs(value) < 1e6 ? "standard" : "scientific";
  const precision = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  const text = value.toLocaleString("en", { ...precision, notation, signDisplay: "negative" });
  return text.replace("-", "−").replace("E", "e");
}
