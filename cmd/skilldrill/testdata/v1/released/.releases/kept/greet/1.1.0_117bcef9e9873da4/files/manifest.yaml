name: greet
version: 1.1.0
description: Greets a visitor.
executor: {transform: {by: v1.1.0}}
