name: track
description: Tracks a parcel on its way.
