name: greet
version: 1.0.0
description: Greets a visitor.
executor: {transform: {by: v1.0.0}}
