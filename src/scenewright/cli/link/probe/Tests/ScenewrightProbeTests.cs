using NUnit.Framework;
using UnityEngine;

public class ScenewrightProbeTests
{
    [Test]
    public void ANewObjectIsActive() => Assert.That(new GameObject("Left by a test").activeSelf);
}
