name: greet
version: 1.2.0
description: Greets a visitor.
executor: {transform: {by: v1.2.0}}
