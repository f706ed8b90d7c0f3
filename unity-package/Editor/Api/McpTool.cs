using System;

namespace Scenewright
{
    /// <summary>Makes a static method a tool that agents can call. Without a name, FindCars is find_cars.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public class McpTool : Attribute
    {
        public McpTool(string name = null) { Name = name; }

        public string Name { get; set; }

        /// <summary>A tool that changes nothing, and so needs no leave to edit.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        public sealed class ReadOnly : McpTool
        {
            public ReadOnly(string name = null) : base(name) { }
        }
    }

    /// <summary>Names and describes the tools of a class. Without it, CarTools is the toolset car.</summary>
    [AttributeUsage(AttributeTargets.Class)]
    public sealed class McpToolset : Attribute
    {
        public McpToolset(string name = null, string description = null)
        {
            Name = name;
            Description = description;
        }

        public string Name { get; set; }
        public string Description { get; set; }
    }

    /// <summary>A member that an agent must send. Unity's C# has no `required` keyword.</summary>
    [AttributeUsage(AttributeTargets.Property | AttributeTargets.Field)]
    public sealed class McpRequired : Attribute { }
}
