# Frame 3 of this is in cache-of-no-fuel/, in version 1 of the format.
duration: 0.25
fire:
  voxel_size: 0.06
  margin: 2
  sources:
    pool: {shape: {type: disc, radius: 0.12}, position: [0.24, 0.24, 0]}
render: {size: [32, 32], photons: {count: 1000}}
