using System.Collections.Generic;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Text, data and pictures, in order: <c>McpResult.Image(texture).WithText("...")</c>.</summary>
    public sealed class McpResult
    {
        readonly List<object> parts = new List<object>();

        public IReadOnlyList<object> Parts => parts;

        public static McpResult Text(string text) => new McpResult().WithText(text);
        public static McpResult Json(object value) => new McpResult().WithJson(value);
        public static McpResult Image(Texture picture) => new McpResult().WithImage(picture);

        public McpResult WithText(string text) => WithJson(text);
        public McpResult WithImage(Texture picture) => WithJson(picture);

        public McpResult WithJson(object value)
        {
            parts.Add(value);
            return this;
        }
    }
}
