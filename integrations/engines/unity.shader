// Plays a Wick flipbook on Unity's Quad, scaled to {{width}} by {{height}}. It turns about Y to face the camera.
Shader "Wick/{{stem}}"
{
    Properties
    {
        [NoScaleOffset] Sheet ("Sheet", 2D) = "black" {}
{{?motion}}        [NoScaleOffset] Motion ("Motion", 2D) = "linearGrey" {}
        Start ("Start, in seconds since the level loaded", Float) = 0
        Brightness ("Brightness", Float) = 1
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "DisableBatching" = "True" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Cull Off
        Pass
        {
CGPROGRAM
#pragma target 3.5
#pragma vertex turn
#pragma fragment shade
#include "UnityCG.cginc"

Texture2D Sheet;
SamplerState samplerSheet;
#define SheetSampler samplerSheet
{{?motion}}Texture2D Motion;
{{?motion}}SamplerState samplerMotion;
{{?motion}}#define MotionSampler samplerMotion
float Start;
float Brightness;

struct Corner
{
    float4 position : SV_POSITION;
    float2 uv : TEXCOORD0;
};

Corner turn(float4 position : POSITION, float2 uv : TEXCOORD0)
{
    float2 place = position.xy + float2({{centre_x}} / {{width}}, {{centre_y}} / {{height}});
    place *= float2(length(unity_ObjectToWorld._m00_m10_m20), length(unity_ObjectToWorld._m01_m11_m21));
    float3 right = normalize(float3(UNITY_MATRIX_V._m00, 0.0, UNITY_MATRIX_V._m02));
    float3 world = unity_ObjectToWorld._m03_m13_m23 + right * place.x + float3(0.0, place.y, 0.0);
    Corner corner;
    corner.position = mul(UNITY_MATRIX_VP, float4(world, 1.0));
    corner.uv = uv;
    return corner;
}

float4 play(float2 UV, float Seconds)
{
{{play.hlsl}}}

float4 shade(Corner corner) : SV_Target
{
    return play(corner.uv, _Time.y - Start) * float4(Brightness, Brightness, Brightness, 1.0);
}
ENDCG
        }
    }
}
