// SPDX-License-Identifier: GPL-2.0
/* A Vulkan driver for the real loader, with one queue that presents nothing. */
/* build: -shared -fPIC -s */
#include <string.h>
#include <vulkan/vk_icd.h>

static VK_LOADER_DATA instance, gpu, device, queue;

static void *handle(VK_LOADER_DATA *object)
{
	set_loader_magic_value(object);
	return object;
}

static VkResult succeed(void)
{
	return VK_SUCCESS;
}

static VkResult create_instance(const void *info, const void *allocator, VkInstance *made)
{
	*made = handle(&instance);
	return VK_SUCCESS;
}

static VkResult instance_extensions(const char *layer, uint32_t *count, void *extensions)
{
	*count = 0;
	return VK_SUCCESS;
}

static VkResult list_gpus(VkInstance owner, uint32_t *count, VkPhysicalDevice *gpus)
{
	*count = 1;
	if (gpus)
		*gpus = handle(&gpu);
	return VK_SUCCESS;
}

static void gpu_properties(VkPhysicalDevice owner, VkPhysicalDeviceProperties *properties)
{
	*properties = (VkPhysicalDeviceProperties){ .apiVersion = VK_API_VERSION_1_0 };
}

static VkResult device_extensions(VkPhysicalDevice owner, const char *layer, uint32_t *count,
				  VkExtensionProperties *extensions)
{
	*count = 1;
	if (extensions)
		*extensions = (VkExtensionProperties){ VK_KHR_SWAPCHAIN_EXTENSION_NAME, 1 };
	return VK_SUCCESS;
}

static VkResult create_device(VkPhysicalDevice owner, const void *info, const void *allocator,
			      VkDevice *made)
{
	*made = handle(&device);
	return VK_SUCCESS;
}

static void get_queue(VkDevice owner, uint32_t family, uint32_t index, VkQueue *found)
{
	*found = handle(&queue);
}

static VkResult present(VkQueue owner, const VkPresentInfoKHR *info)
{
	return info->swapchainCount ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance owner, const char *name)
{
	static const struct {
		const char *name;
		void *function;
	} functions[] = {
		{ "vkCreateInstance", create_instance },
		{ "vkEnumerateInstanceExtensionProperties", instance_extensions },
		{ "vkEnumeratePhysicalDevices", list_gpus },
		{ "vkGetPhysicalDeviceProperties", gpu_properties },
		{ "vkEnumerateDeviceExtensionProperties", device_extensions },
		{ "vkCreateDevice", create_device },
		{ "vkGetDeviceProcAddr", vk_icdGetInstanceProcAddr },
		{ "vkGetDeviceQueue", get_queue },
		{ "vkQueuePresentKHR", present },
		{ "vkEnumerateInstanceVersion", NULL },
		{ "vkEnumeratePhysicalDeviceGroups", NULL },
	};

	for (size_t i = 0; i < sizeof(functions) / sizeof(*functions); i++)
		if (!strcmp(functions[i].name, name))
			return functions[i].function;
	return (PFN_vkVoidFunction)succeed;
}
