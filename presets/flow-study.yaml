# A swirling flow shown by stream lines, a stream surface, time surfaces and eddy diffusion
duration: 4
warm_up: 6
particles:
  # A point that emits steadily draws a stream line; here are six of them.
  stream-lines: &tracer
    shape: {type: ring, radius: 0.35, thickness: 0}
    position: [-3, 0, 1.5]
    rotation: [0, 90, 0]
    spacing: regular
    sites: 6
    rate: 2400
    life: 6
    forces:
      - &along {type: flow, velocity: [1, 0, 0]}
      - &swirl {type: vortex, position: [0, 0, 1.5], axis: [1, 0, 0], magnitude: 0.9, tightness: 0.8, core: 0.3}
    size: 0.04
    color: {over_life: {0: "#ffd24a", 1: "#ff5a2a"}}
    draw: {style: sphere, shadows: true}
  # A line draws a stream surface.
  stream-surface:
    <<: *tracer
    shape: {type: line, length: 0.5}
    position: [-3, 0, 2.3]
    rotation: [0, 0, 0]
    sites: 110
    rate: 22000
    size: 0.028
    color: {over_life: {0: "#38b6ff", 1: "#7a5cff"}}
    draw: {style: surface, shadows: true}
  # A surface in bursts draws time surfaces.
  time-surfaces:
    shape: {type: rectangle, size: 0.3}
    position: [-3, 0, 0.75]
    rotation: [0, 90, 0]
    spacing: regular
    count: 6400
    every: 0.5
    life: 6
    forces: [*along, *swirl]
    size: 0.02
    color: "#4fe0a0"
    draw: {style: surface, shadows: true}
  # Dye from one point spreads as it goes, by Hin and Post's random walk.
  dye:
    position: [-3, 0, 1.5]
    rate: 12000
    life: 6
    forces: [*along, *swirl, {type: eddy, diffusivity: 0.002}]
    max_step: 0.05
    size: 0.009
    color: {over_life: {0: [1, 1, 1, 0.7], 0.8: [1, 1, 1, 0.5], 1: [1, 1, 1, 0]}}
solids:
  table: {shape: {type: plane}, color: [0.025, 0.03, 0.04]}
lights:
  key: {type: sun, direction: [0.45, 0.45, -0.77], intensity: 4}
camera: {position: [-3.6, -7.2, 4.2], look_at: [-0.35, 0, 1.15], fov: 25}
render: {background: "#12161d", ambient: 0.22}
