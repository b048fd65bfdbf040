name: greet
description: Greets people.
version: 1.0.0
executor: {transform: {by: v1}}
