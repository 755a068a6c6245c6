"""What a user can choose about a deconvolution. Importing this does not import torch."""

from typing import Annotated

from pydantic import Field

from readscale.schema import Schema

Count = Annotated[int, Field(gt=0)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, lt=1)]


class Deconvolution(Schema):
    """The defaults are reduced to suit a CPU.

    A penalty is the precision of a normal prior: it takes penalty * Σw² / 2 from the total
    training log-likelihood, with the response in standard deviations.
    """

    history: Count = 8
    """This many events can affect a response, counting the current one."""
    longest_delay: Positive = 60.0
    """An event has no effect after this many seconds."""
    layers: Count = 2
    """This is the number of hidden layers."""
    units: Count = 16
    """This is the number of units in each."""
    dropout: Share = 0.0
    """This is the rate of dropout."""
    weight_penalty: NonNegative = 5.0
    """This is the penalty on the network's weights."""
    reader_penalty: NonNegative = 10.0
    """This is the penalty on the readers' effects."""
    token_penalty: NonNegative = 1000.0
    """This is the penalty on the words' intercepts."""
    token_intercepts: bool = True
    """If this is true, each word of the corpus has its own intercept."""
    learning_rate: Positive = 0.007
    """This is the learning rate."""
    batch: Count = 1024
    """This is the number of responses in an update."""
    clip: Positive = 1.0
    """The gradient's norm is clipped to this."""
    averaging: Share = 0.998
    """This is the decay of the weights' moving average."""
    tolerance: NonNegative = 1e-3
    """An epoch makes progress if it gains this many nats for each validation response."""
    patience: Count = 3
    """Training stops after this many epochs without progress."""
    most_epochs: Count = 100
    """Training stops after this many epochs in any case."""
    ensemble: Count = 3
    """This many networks are fitted."""
    seed: Annotated[int, Field(ge=0)] = 0
    """This seeds the networks."""


# Shain et al. (2024). The stopping rule and the reader and token penalties are not theirs.
PAPER = Deconvolution(
    history=32,
    units=32,
    dropout=0.1,
    learning_rate=0.001,
    averaging=0.999,
    tolerance=0.0,
    patience=25,
    most_epochs=5000,
    ensemble=10,
)
