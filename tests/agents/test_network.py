"""The usual network: its sparse layers, its slots, and its graph."""

import re

import numpy as np
import pytest
import torch
from onnxruntime import InferenceSession

import starfray
from starfray_agents.captains.binding import Layout
from starfray_agents.training.graphs import usual_graph
from starfray_agents.training.network import rebound
from starfray_agents.training.policies import untrained
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.sparse import Entries, dots, times


def opinionated(name, layout=None):
    """A policy in which every weight matters."""
    torch.manual_seed(0)
    policy = untrained(Recipe(ruleset=name, layers=[24, 16], encoder=8), layout)
    for weights in policy.parameters():
        torch.nn.init.normal_(weights, std=0.2)
    return policy.requires_grad_(False)


def crowded(name):
    batch = starfray.Batch(name, 200, scenario="fleet", seed=0)
    for _ in range(60):
        batch.step(batch.random_actions())
    return batch.obs, batch.mask


def logits_of(policy, observations, masks):
    return policy.actor()(torch.from_numpy(observations), masks).numpy()


def test_the_sparse_products_and_their_gradients_are_the_dense_ones():
    torch.manual_seed(0)
    matrix = torch.randn(6, 9) * (torch.rand(6, 9) < 0.4)
    table, other = (torch.randn(size, 5, requires_grad=True) for size in (9, 4))
    cells, rows, columns = np.nonzero(matrix.numpy()), np.array([0, 0, 5]), np.array([3, 1, 3])
    sparse = dots(times(Entries(*cells, matrix.numpy()[cells]), table, 6), rows, other, columns)
    dense = (matrix @ table @ other.T)[rows, columns]
    assert torch.allclose(sparse, dense, atol=1e-5)
    gradients = (
        torch.autograd.grad(each.square().sum(), (table, other)) for each in (sparse, dense)
    )
    for ours, wanted in zip(*gradients, strict=True):
        assert torch.allclose(ours, wanted, atol=1e-4)


@pytest.mark.parametrize("family", ["enemy", "ally"])
def test_it_does_not_matter_which_slot_a_ship_is_in(name, ruleset, family):
    def swapped(names):
        def other(found):
            return f"{family}_{2 - int(found[1])}"

        return [names.index(re.sub(rf"{family}_([02])\b", other, each)) for each in names]

    fields, actions = map(swapped, Layout.of(ruleset).names())
    policy, (seen, masks) = opinionated(name), crowded(name)
    assert (seen != seen[:, fields]).any()
    moved = logits_of(policy, seen[:, fields], masks[:, actions])
    assert moved == pytest.approx(logits_of(policy, seen, masks)[:, actions], abs=1e-3)


def test_the_graph_is_the_network(name, ruleset):
    policy, (seen, masks) = opinionated(name), crowded(name)
    masks = np.ones_like(masks)
    graph = usual_graph(Layout.of(ruleset), policy, torch.nn.Linear(16 + 64, 3))
    logits, value = InferenceSession(graph.SerializeToString()).run(
        ["logits", "value"], {"observation": seen, "action_mask": masks}
    )
    assert np.allclose(logits, logits_of(policy, seen, masks), atol=1e-3)
    assert np.allclose(value, policy.predict_values(torch.from_numpy(seen)), atol=1e-3)


def test_weights_follow_their_names_into_a_layout_with_more_fields_and_actions():
    layout, (seen, masks) = Layout.of(starfray.ruleset("trek")), crowded("trek")
    known = [not key.endswith(("distance", "lead")) for key in layout.fields]
    offered = [not key.startswith(("scan", "jam")) for key in layout.actions]
    earlier = Layout(
        fields={key: 2 * layout.fields[key] for key in np.array(list(layout.fields))[known]},
        actions=np.array(layout.actions)[offered].tolist(),
    )
    was, now, masks = opinionated("trek", earlier), opinionated("trek"), np.ones_like(masks)
    now.load_state_dict(rebound(was.state_dict(), was, now))
    then = logits_of(was, seen[:, known] / 2, masks[:, offered])
    assert np.allclose(logits_of(now, seen, masks)[:, offered], then, atol=1e-3)
