// As much of uGUI as a button needs.
using System;
using StandIn;
using S = StandIn.SavesAttribute;

namespace UnityEngine
{
    [Serializable, Saves(222, S.Component + "m_CullTransparentMesh: true")]
    public class CanvasRenderer : Component { }

    [Serializable, Saves(213, "m_Name: ''")]
    public class Sprite : Object { }

    [Serializable, Saves(128, "m_Name: ''")]
    public class Font : Object { }
}

namespace UnityEngine.UI
{
    [Serializable, Saves(114, S.Script + "m_UiScaleMode: 0", Guid = "0cd44c1031e13a943bb63640046fad76")]
    public class CanvasScaler : MonoBehaviour { }

    [Serializable, Saves(114, S.Script + "m_BlockingObjects: 0", Guid = "dc42784cf147c0c48a680349fa168899")]
    public class GraphicRaycaster : MonoBehaviour { }

    [Serializable, Saves(114, S.Script + "m_Sprite: &Sprite, m_Type: 0", Guid = "fe87c0e1cc204ed48ad3b37840f39efc")]
    public class Image : MonoBehaviour { }

    [Serializable, Saves(114, S.Script + "m_Color: {r: 1.0, g: 1.0, b: 1.0, a: 1.0}, m_FontData: {m_Font: &Font, m_Alignment: 0}, m_Text: ''",
        Guid = "5f7201a12d95ffc409449d95f23cf332")]
    public class Text : MonoBehaviour { }

    [Serializable, Saves(114, S.Script + "m_Interactable: true, m_TargetGraphic: &MonoBehaviour, m_OnClick: {m_PersistentCalls: {m_Calls: [{m_Target: &Object, "
        + "m_TargetAssemblyTypeName: '', m_MethodName: '', m_Mode: 0, m_Arguments: {m_ObjectArgument: &Object, m_ObjectArgumentAssemblyTypeName: '', "
        + "m_IntArgument: 0, m_FloatArgument: 0.0, m_StringArgument: '', m_BoolArgument: false}, m_CallState: 0}]}}",
        Guid = "4e29b1a8efbd4b44bb3f3716e73f07ff")]
    public class Button : MonoBehaviour
    {
        public bool IsActive() => isActiveAndEnabled;
        public bool IsInteractable() => (bool)this["m_Interactable"].Value;

        public void OnSubmit(EventSystems.BaseEventData data)
        {
            foreach (var call in this["m_OnClick"]["m_PersistentCalls"]["m_Calls"].Members)
                call["m_Target"].Value.GetType().GetMethod(call["m_MethodName"].Text)?.Invoke(call["m_Target"].Value, null);
        }
    }
}

namespace UnityEngine.EventSystems
{
    public class BaseEventData { }

    [Serializable, Saves(114, S.Script + "m_DragThreshold: 10", Guid = "76c392e42b5098c458856cdf6ecaaaa1")]
    public class EventSystem : MonoBehaviour { }

    [Serializable, Saves(114, S.Script + "m_RepeatDelay: 0.5", Guid = "4f231c4fb786f3946a6b90b886c48677")]
    public class StandaloneInputModule : MonoBehaviour { }
}
