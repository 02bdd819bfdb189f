"""What lesson 20 says about the recorded GPU is what the recording shows."""


def test_the_exchange_outlasts_the_steps(says, recorded):
    says("even the thickest slab spends longer exchanging than stepping")
    says("a thin slab loses the largest share of its speed")
    curves = recorded("thickness")
    alone = [point for point in curves.points if point.series == "steps alone"]
    costs = [p.timing.mlups / curves.at(p.x, "exchange, then steps").mlups for p in alone]
    assert costs == sorted(costs, reverse=True) and costs[-1] > 2
