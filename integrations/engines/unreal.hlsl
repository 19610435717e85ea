// The code of a Custom node, for a quad of {{width}} by {{height}} m.
{{play.hlsl}}